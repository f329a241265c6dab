<?php

declare(strict_types=1);

namespace Judge;

use Magento\Framework\GraphQl\Query\Resolver;
use Magento\Framework\GraphQl\Query\ResolverInterface;
use Magento\Framework\ObjectManager\ConfigInterface;
use Magento\Webapi\Model\Config\ClassReflector;
use ReflectionMethod;
use SimpleXMLElement;

/** Builds the classes that a file names, and asks of each what Magento asks before it calls it. */
final class Wiring
{
    /** A file's name or folder, the element and attribute that name a class, and the type or method that it needs. */
    private const CONTRACTS = [
        ['crontab.xml', '//job[@instance]', 'instance', '@method'],
        ['events.xml', '//observer[@instance]', 'instance', 'Magento\Framework\Event\ObserverInterface'],
        ['indexer.xml', '//indexer[@class]', 'class', 'Magento\Framework\Indexer\ActionInterface'],
        ['layout', '//block[@class]', 'class', 'Magento\Framework\View\Element\BlockInterface'],
        ['layout', '//argument[@*="object"]', null, 'Magento\Framework\View\Element\Block\ArgumentInterface'],
        ['system.xml', '//backend_model', null, 'Magento\Framework\App\Config\ValueInterface'],
        ['system.xml', '//source_model[not(contains(., "::"))]', null, 'toOptionArray'],
        ['ui_component', '//column[@class]', 'class', 'Magento\Framework\View\Element\UiComponentInterface'],
        ['webapi.xml', '//service', 'class', '@method'],
    ];

    private const RESOLVERS = [
        ResolverInterface::class,
        Resolver\BatchResolverInterface::class,
        Resolver\BatchServiceContractResolverInterface::class,
    ];

    public function __construct(private readonly Shop $shop)
    {
    }

    /** @param string $only The one class to follow, or none for all. */
    public function follow(string $file, string $only): void
    {
        $matters = fn (mixed $name): bool => $only === '' || trim((string) $name, "\\ \n") === $only;
        if (str_ends_with($file, '.graphqls')) {
            preg_match_all('~@resolver\(class: *"([^"]+)"~', file_get_contents($file), $found);
            foreach (array_filter(array_map('stripslashes', $found[1]), $matters) as $class) {
                attempt(fn () => $this->demand($class, ...self::RESOLVERS));
            }
            return;
        }
        $xml = simplexml_load_file($file);
        if (basename($file) === 'di.xml') {
            attempt(fn () => $this->shop->build($only));
            foreach ($xml->xpath('//plugin[@type][not(@disabled="true")]') as $plugin) {
                $target = (string) $plugin->xpath('../@name')[0];
                if ($matters($target) || $matters($plugin['type'])) {
                    attempt(fn () => $this->intercept($target, (string) $plugin['type']));
                }
            }
        }
        foreach (self::CONTRACTS as [$name, $path, $attribute, $need]) {
            $nodes = in_array($name, [basename($file), basename(dirname($file))], true) ? $xml->xpath($path) : [];
            foreach ($nodes as $node) {
                $class = trim((string) ($attribute ? $node[$attribute] : $node));
                $matters($class) && attempt(fn () => $this->call($node, $class, $need));
            }
        }
    }

    private function call(SimpleXMLElement $element, string $class, string $need): void
    {
        $need = $need === '@method' ? (string) $element['method'] : $need;
        if ($element->getName() === 'service') {
            $this->shop->objects->create(ClassReflector::class)->reflectClassMethods($class, [$need => []]);
        }
        $this->demand($class, $need);
    }

    /** Any one of the types or methods will do. */
    private function demand(string $class, string ...$needs): void
    {
        $object = $this->shop->build($class);
        $has = fn (string $it): bool => str_contains($it, '\\') ? $object instanceof $it : is_callable([$object, $it]);
        array_filter($needs, $has) || complain("$class lacks $needs[0]");
    }

    /** Holds a plugin's methods to the arguments that the interceptor passes. */
    private function intercept(string $target, string $type): void
    {
        $plugin = $this->shop->build($type);
        $class = $this->shop->objects->get(ConfigInterface::class)->getPreference(ltrim($target, '\\'));
        foreach (get_class_methods($plugin) as $name) {
            if (!preg_match('~^(before|around|after)(.+)~', $name, $hook) || !method_exists($class, $hook[2])) {
                continue;
            }
            $method = new ReflectionMethod($plugin, $name);
            [$subject, $second] = $method->getParameters() + [null, null];
            $hint = (string) $subject?->getType();
            if (str_contains($hint, '\\') && !is_a($class, $hint, true)) {
                complain("The subject of $type::$name() must be $hint, $class given");
            }
            if ($hook[1] === 'around' && $second) {
                Shop::pass(fn () => null, $second);
            }
            $leading = $hook[1] === 'before' ? 1 : 2;
            $passed = $leading + (new ReflectionMethod($class, $hook[2]))->getNumberOfParameters();
            $method->getNumberOfRequiredParameters() > $passed && complain("Too few arguments to $type::$name()");
        }
    }
}
