//! What only looks like the symbol stays, and what may be it is listed.

use super::renamed;
use crate::support::club::{self, CLUB};
use crate::support::{Outcome, Shop, assert_holds};

/// The club's shop with more models. Each one's code starts on line 3.
fn with_models(models: &[(&str, &str)]) -> Shop {
    let shop = club::shop();
    for (name, code) in models {
        let text = format!("<?php\nnamespace Teahouse\\Club\\Model;\n{code}\n");
        shop.write(&format!("{CLUB}/Model/{name}.php"), text);
    }
    shop
}

/// The lines of one model that are listed.
fn listed(outcome: &Outcome, model: &str) -> Vec<u32> {
    let file = format!("Model/{model}.php:");
    let places = outcome.err.split(&file).skip(1);
    places.map(|it| it.split(':').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn a_call_on_an_unknown_object_is_listed_though_no_other_class_has_the_name() {
    let tool = "class Tool {
        public function polish() {}
        public function run($any, Relay $relay, $kind) {
            $any->polish();
            $relay->polish();
            $method = 'polish';
            $this->$method();
            $this->{'po' . $kind}();
            array_map([$this, $method], []);
            ($kind ? $this : $any)->polish();
            ($kind ? $this : null)?->polish();
            $this->{'run'}();
        }
    }";
    let relay = "class Relay { public function __call($name, $arguments) {} }";
    let shop = with_models(&[("Tool", tool), ("Relay", relay)]);
    let kept = [("Model/Tool.php", &["function buff(", "$any->polish()"][..])];
    assert_eq!(
        listed(&renamed(&shop, "Tool::polish", "Tool::buff", &kept), "Tool"),
        [6, 7, 8, 9, 10, 11, 12]
    );
}

#[test]
fn an_untyped_call_in_a_dependency_is_told() {
    let shop = with_models(&[("Tool", "class Tool { public function polish() {} }")]);
    shop.write(
        "vendor/kettle/module-checkout/run.php",
        "<?php\nfunction run($it) { $it->polish(); }",
    );
    let outcome = renamed(&shop, "Tool::polish", "Tool::buff", &[]);
    assert_holds(&outcome.err, &["dependencies", "module-checkout/run.php", "`polish`"]);
}

#[test]
fn arguments_that_may_reach_a_constructor_are_listed() {
    let tin = "class Tin { public function __construct(int $size) {} }";
    let shelf = "class Shelf { public function fill(TinFactory $tins, array $given) {
        new Tin(...$given);
        $tins->create($given);
        $tins->create();
    } }";
    let rack = "class Rack { public function fill($class, $factory, AlbumFactory $albums) {
        new $class(size: 1);
        new $this->class(...['size' => 1]);
        $factory->create(['size' => 1]);
        $albums->create(['size' => 1]);
        $this->fill(size: 1);
    } }";
    let shop = with_models(&[("Tin", tin), ("Shelf", shelf), ("Rack", rack)]);
    let outcome = renamed(&shop, "Tin::$size", "Tin::$width", &[]);
    assert_eq!([listed(&outcome, "Shelf"), listed(&outcome, "Rack")], [vec![4, 5], vec![4, 5, 6]]);
}

#[test]
fn a_promoted_property_of_another_object_is_listed() {
    let tin = r#"class Tin {
        public function __construct(private string $label) {}
        public function show($other, $name) {
            echo "$other->label";
            echo <<<TEXT
                $other?->label
                TEXT;
            echo $this->$name;
            echo json_encode(get_object_vars($this));
            echo "$this->label", '$other->label';
        }
    }"#;
    let pieces = [("Model/Tin.php", &[r#""$other->label""#, r#""$this->title""#][..])];
    let outcome = renamed(&with_models(&[("Tin", tin)]), "Tin::$label", "Tin::$title", &pieces);
    assert_eq!(listed(&outcome, "Tin"), [6, 8, 10, 11]);
}

#[test]
fn a_class_whose_name_is_joined_or_counted_is_listed() {
    let pad = r#"class Pad { public function all($kind) { return [
        'Teahouse\Club\Model\\' . $kind,
        "Teahouse\\Club\\Model\\{$kind}",
        __NAMESPACE__ . '\\' . $kind,
        'O:25:"Teahouse\Club\Model\Stamp":0:{}',
        require __DIR__ . '/Stamp.php',
        'teahouse\club\model\stamp',
        'Teahouse\Club\Block\\' . $kind,
    ]; } }"#;
    let [old, new] = ["Stamp", "Seal"].map(|it| format!(r"Teahouse\Club\Model\{it}"));
    let shop = with_models(&[("Pad", pad)]);
    let outcome = shop.run(&["rename", &old, &new]).succeeds();
    assert_eq!(listed(&outcome, "Pad"), [4, 5, 6, 7, 8, 9]);
}

#[test]
fn a_call_that_may_leave_the_shop_keeps_its_name() {
    let carrier = r"class Carrier {
        public function addEmptyDir(\ZipArchive $zip) { $zip->addEmptyDir('x'); }
    }";
    let courier = r"class Courier {
        private $client;
        public function open($wsdl) { $this->client = new \SoapClient($wsdl); }
        public function fetchLabel() { $this->client->fetchLabel(); }
    }";
    let shop = with_models(&[("Carrier", carrier), ("Courier", courier)]);
    let kept = [("Model/Carrier.php", &["function order(", "$zip->addEmptyDir("][..])];
    renamed(&shop, "Carrier::addEmptyDir", "Carrier::order", &kept);
    let kept = [("Model/Courier.php", &["function sticker(", "client->fetchLabel()"][..])];
    let outcome = renamed(&shop, "Courier::fetchLabel", "Courier::sticker", &kept);
    assert_holds(&outcome.err, &["not proved", "Courier.php:6"]);
}

#[test]
fn a_callback_on_an_unknown_object_is_not_proved_by_its_neighbour() {
    let tool = "class Tool {
        public function polish() {}
        public function run($other) {
            array_map([$this, 'polish'], []);
            array_map([$other, 'polish'], []);
        }
    }";
    let cloth = "class Cloth { public function polish() {} }";
    let shop = with_models(&[("Tool", tool), ("Cloth", cloth)]);
    let pieces = [("Model/Tool.php", &["[$this, 'buff']", "[$other, 'polish']"][..])];
    renamed(&shop, "Tool::polish", "Tool::buff", &pieces);
}

#[test]
fn a_parameter_follows_in_strings_and_not_into_an_anonymous_class() {
    let tin = r#"class Tin {
        /** Unlike self::$size. */
        public function __construct(private int $size) { echo "a:$size$size \\$size \$size"; }
        public function lid() {
            return new class($this->size) {
                public $size;
                public function get() { return $this->size; }
            };
        }
    }"#;
    let pieces: &[&str] = &[
        "self::$size",
        r#""a:$width$width \\$width \$size""#,
        "new class($this->width)",
        "return $this->size;",
    ];
    let shop = with_models(&[("Tin", tin)]);
    renamed(&shop, "Tin::$size", "Tin::$width", &[("Model/Tin.php", pieces)]);
}

#[test]
fn a_public_property_is_listed_in_a_file_that_does_not_name_its_class() {
    let tin = "class Tin { public function __construct(public int $size) {} }";
    let shelf = "class Shelf { public function room($rack) { return $rack->first()->size; } }";
    let shop = with_models(&[("Tin", tin), ("Shelf", shelf)]);
    let outcome = renamed(&shop, "Tin::$size", "Tin::$width", &[]);
    assert_holds(&outcome.err, &["not proved", "Shelf.php:3"]);
}

#[test]
fn a_short_name_in_a_comment_is_listed() {
    let pad = "/** @template T of Stamp */\nclass Pad { public function ink(Stamp $it) {} }";
    let shop = with_models(&[("Pad", pad)]);
    let outcome = renamed(&shop, r"Teahouse\Club\Model\Stamp", r"Teahouse\Club\Model\Seal", &[]);
    assert_holds(&outcome.err, &["not proved", "Pad.php:3"]);
    assert_eq!(outcome.err.matches("not proved").count(), 1, "{outcome:#?}");
}

#[test]
fn a_path_beside_a_class_that_moves_alone_is_listed() {
    let shop = with_models(&[("Pad", "class Pad { const INKS = __DIR__ . '/inks.csv'; }")]);
    let outcome = renamed(&shop, r"Teahouse\Club\Model\Pad", r"Teahouse\Club\Tools\Pad", &[]);
    assert_holds(&outcome.err, &["not proved", "Pad.php:3"]);
}
