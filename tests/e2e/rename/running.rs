//! Awkward but legal PHP, which must print the same after a rename. PHP itself is the judge.

use std::process::Command;

use crate::support::Shop;
use crate::support::club::{assert_same, tree};
use crate::support::sketch::draw;

const RUNNER: &str = r#"
--- run.php
<?php
set_error_handler(fn ($level, $message) => $level === E_DEPRECATED || throw new Error($message));
spl_autoload_register(function ($class) {
    $file = __DIR__ . '/app/code/' . strtr($class, '\\', '/') . '.php';
    is_file($file) && require $file;
});
foreach (glob(__DIR__ . '/app/code/*/*/*/functions.php') as $file) {
    require $file;
}
echo json_encode(require glob(__DIR__ . '/app/code/*/*/main.php')[0]);
"#;

fn printed(shop: &Shop) -> String {
    let output = Command::new("php").arg(shop.root.join("run.php")).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{text}");
    text
}

/// Makes each rename and takes it back.
#[track_caller]
fn runs_the_same(sketch: &str, renames: &[[&str; 2]]) {
    let shop = Shop::new();
    draw(draw(&shop, RUNNER), sketch).index();
    let (files, expected) = (tree(&shop.root), printed(&shop));
    for [old, new] in renames {
        shop.run(&["rename", old, new, "--write"]).succeeds();
        assert_eq!(printed(&shop), expected, "after {old}");
        shop.run(&["rename", new, old, "--write"]).succeeds();
        assert_same(&tree(&shop.root), &files);
    }
}

#[test]
#[ignore = "needs PHP"]
fn every_way_to_name_an_argument() {
    let sketch = r#"
--- Lab_Kit/Model/Box.php
#[\Attribute]
class Box
{
    public function __construct(public int $depth = 0, protected int $size = 1)
    {
        $inner = new class(3) { public function __construct(public int $size) {} };
        $this->depth += $inner->{'si' . 'ze'};
    }
    public static function all() { return [new self(size: 3), new static(size: 4), new Box(...['size' => 5])]; }
    public function __toString() { return <<<TEXT
        $this->size {$this->size} $this?->size() \$this->depth
        TEXT; }
}
class Lid { private $size = 9; public function __toString() { return "$this->size"; } }
--- Lab_Kit/Model/Crate.php
#[Box(size: 6)]
class Crate extends Box
{
    public static function plain() { return new parent(size: 7); }
}
--- Lab_Kit/Model/Trunk.php
class Trunk { public function __construct(public int $size) {} }
--- Lab_Kit/main.php
use Lab\Kit\Model\{Box, Crate, Lid, Trunk};

return array_map('strval', [
    new class(size: 2) extends Box {},
    new class(size: 8) extends Box {
        public function __construct($size) { parent::__construct(size: $size); }
    },
    ...Crate::all(),
    Crate::plain(),
    new Crate(...array('size' => 10)),
    (new \ReflectionClass(Crate::class))->getAttributes()[0]->newInstance(),
    (new Trunk(size: 11))->size,
    new Lid(),
]);
"#;
    runs_the_same(sketch, &[["Box::$size", "Box::$width"]]);
}

#[test]
#[ignore = "needs PHP"]
fn every_way_to_name_a_method() {
    let sketch = r#"
--- Lab_Kit/Model/Shiny.php
interface Shiny { public static function polish($it = 0); }
--- Lab_Kit/Model/Tool.php
class Tool implements Shiny
{
    public static function polish($it = 0) { return $it + 1; }
    public function all()
    {
        return [
            array_map('self::polish', [1]), array_map("static::polish", [2]), $this->{'polish'}(3),
            self::{'polish'}(4), $this?->polish(5), "{$this->polish(6)}", $this->polish(...)(7),
            array_map([$this, 'polish'], [8]), array_map([self::class, 'polish'], [9]),
            array_map('Lab\Kit\Model\Tool::polish', [10]), method_exists($this, 'polish'),
        ];
    }
}
--- Lab_Kit/Model/Brush.php
class Brush extends Tool { public function old() { return call_user_func('parent::polish'); } }
--- Lab_Kit/main.php
$cloth = new class implements Model\Shiny { public static function polish($it = 0) { return 20; } };
$wax = new class extends Model\Tool { public static function polish($it = 0) { return 30; } };
return [(new Model\Tool())->all(), (new Model\Brush())->old(), $cloth->polish(), $wax->all()];
"#;
    runs_the_same(sketch, &[["Tool::polish", "Tool::buff"]]);
}

#[test]
#[ignore = "needs PHP"]
fn the_functions_and_constants_of_a_namespace() {
    let sketch = r#"
--- Lab_Kit/Model/functions.php
const LIMIT = 3, STEP = 2;
define(__NAMESPACE__ . '\EDGE', 7);
function strlen($text) { return 100; }
function twice($it) { return STEP * $it; }
--- Lab_Kit/Model/Pad.php
class Pad
{
    const STEP = LIMIT;
    public function twice() { return [twice(it: LIMIT), strlen('a'), count([]), self::STEP, STEP, EDGE, PHP_EOL]; }
}
--- Lab_Kit/Block/Ink.php
use Lab\Kit\Model as Models;
use function Lab\Kit\Model\twice as double;
use function Lab\Kit\Model\{strlen};
use const Lab\Kit\Model\LIMIT;

class Ink { public function all() { return [double(LIMIT), strlen(''), Models\twice(Models\STEP)]; } }
--- Lab_Kit/Block/Pen.php
class Pen { public function all() { return \Lab\Kit\Model\twice(\Lab\Kit\Model\EDGE); } }
--- Lab_Kit/main.php
return [(new Model\Pad())->twice(), (new Block\Ink())->all(), (new Block\Pen())->all()];
"#;
    let renames = [
        [r"Lab\Kit\Model\Pad", r"Lab\Kit\Tools\Pad"],
        [r"Lab\Kit\Model\", r"Lab\Kit\Parts\"],
        ["Lab_Kit", "Den_Set"],
    ];
    runs_the_same(sketch, &renames);
}

#[test]
#[ignore = "needs PHP"]
fn every_way_to_name_a_class() {
    let sketch = r#"
--- Lab_Kit/Model/Tin.php
#[\Attribute]
class Tin extends \Exception
{
    use Sealed, Labelled { Sealed::open insteadof Labelled; Labelled::open as read; }
    const SIZE = Size::Small;
    public static $count = 1;
    public function lid(?Size $size = Size::Small): Size|namespace\Tin { return $size; }
}
--- Lab_Kit/Model/Sealed.php
trait Sealed { public function open() { return 1; } }
--- Lab_Kit/Model/Labelled.php
trait Labelled { public function open() { return 2; } }
--- Lab_Kit/Model/Size.php
enum Size: int { case Small = 1; }
--- Lab_Kit/Model/Shelf.php
<?php
namespace Lab\Kit\Model {
    #[Tin]
    class Shelf
    {
        public function all($given = new Tin())
        {
            try { throw new Tin(); } catch (\Error|Tin $tin) {}
            $typed = static fn (Tin&\Throwable $it): ?Tin => $it;
            $anonymous = new #[Tin] class extends Tin {};
            return [$typed($tin)->read(), $anonymous instanceof Tin ? Tin::$count : 0, "{$given->open()}",
                Tin::SIZE, $tin->lid(size: Size::Small), match (true) { $tin instanceof Tin => 3 }];
        }
    }
}
--- Lab_Kit/main.php
use Lab\Kit\Model;
use Lab\Kit\Model\Tin as Can, Lab\Kit\Model\Shelf;

$names = [Can::class, Model\Tin::class, '\Lab\Kit\Model\Tin', "Lab\\Kit\\Model\\Tin", <<<'NAME'
    Lab\Kit\Model\Tin
    NAME];
return [(new Shelf())->all(), array_map('class_exists', $names), constant('Lab\Kit\Model\Tin::SIZE')];
"#;
    let renames = [
        [r"Lab\Kit\Model\Tin", r"Lab\Kit\Model\Jar"],
        [r"Lab\Kit\Model\Tin", r"Lab\Kit\Model\Deep\Jar"],
        [r"Lab\Kit\Model\Sealed", r"Lab\Kit\Traits\Sealed"],
        [r"Lab\Kit\Model\Size", r"Lab\Kit\Model\Measure"],
        [r"Lab\Kit\Model\", r"Lab\Kit\Parts\"],
    ];
    runs_the_same(sketch, &renames);
}
