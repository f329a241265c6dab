<?php

declare(strict_types=1);

namespace Judge;

use Magento\Framework\App;
use Magento\Framework\App\Filesystem\DirectoryList;
use Magento\Framework\Autoload\AutoloaderRegistry;
use Magento\Framework\Autoload\ClassLoaderWrapper;
use Magento\Framework\Config\File\ConfigFilePool;
use Magento\Framework\Filesystem\Driver\File;
use Magento\Framework\Filesystem\DriverPool;
use Magento\Framework\Interception;
use Magento\Framework\ObjectManager;
use Magento\Framework\ObjectManagerInterface;
use ReflectionClass;
use ReflectionParameter;
use TypeError;

/** Magento in developer mode, without a database, in the area that a file belongs to. */
final class Shop
{
    public readonly string $area;
    public readonly ObjectManagerInterface $objects;
    private ?ObjectManagerInterface $builder = null;

    public function __construct(private readonly string $root, string $home, private readonly string $file)
    {
        $areas = '~/(adminhtml|graphql|webapi_rest|crontab)/~';
        $path = strtr(strtolower($file), ['/resolver/' => '/graphql/', '.graphqls' => '/graphql/']);
        $this->area = preg_match($areas, $path, $match) ? $match[1] : 'frontend';

        define('BP', $home);
        $loader = require "$root/" . (require "$root/app/etc/vendor_path.php") . '/autoload.php';
        AutoloaderRegistry::registerAutoloader(new ClassLoaderWrapper($loader));
        App\Bootstrap::populateAutoloader(BP, []);
        // What was generated from an extension's class may stem from another mistake.
        $vendors = glob("$home/generated/code/*", GLOB_ONLYDIR);
        foreach (preg_grep('~/Magento$~', $vendors, PREG_GREP_INVERT) as $folder) {
            (new File())->deleteDirectory($folder);
        }
        $folders = new DirectoryList(BP, [DirectoryList::CONFIG => [DirectoryList::PATH => "$root/app/etc"]]);
        $this->objects = (new App\ObjectManagerFactory($folders, new DriverPool(), new ConfigFilePool()))->create([
            App\State::PARAM_MODE => App\State::MODE_DEVELOPER,
            App\ObjectManagerFactory::INIT_PARAM_DEPLOYMENT_CONFIG => ['cache_types' => ['config' => 1]],
        ]);
        $this->objects->configure($this->cachedDi($this->area));
        set_error_handler([new App\ErrorHandler(), 'handler']);
    }

    public function fillCaches(): void
    {
        array_map($this->cachedDi(...), ['primary', ...$this->objects->get(App\AreaList::class)->getCodes()]);
        $this->objects->get(Interception\PluginListInterface::class)->getNext(App\Http::class, 'launch');
        touch(BP . '/filled');
    }

    /** Builds an object as the object manager does, with all that it needs, but runs no constructor. */
    public function build(string $type): object
    {
        return ($this->builder ??= $this->builder())->get($type);
    }

    /** @return list<string> The XML and GraphQL files that name a class, in the module of its file. */
    public function filesThatName(string $class, string $file): array
    {
        $module = preg_replace('~(/app/code/\w+/\w+)/.*~', '$1', $file);
        $files = glob("$module/{etc,etc/*,view/*/layout,view/*/ui_component}/*.{xml,graphqls}", GLOB_BRACE);
        $names = fn (string $it): bool => str_contains(str_replace('\\\\', '\\', file_get_contents($it)), $class);
        return array_values(array_filter($files, $names));
    }

    /** Throws what PHP throws when it passes the value. */
    public static function pass(mixed $value, ReflectionParameter $parameter): void
    {
        static $receivers = [];
        $type = (string) $parameter->getType();
        try {
            // A call from PHP itself converts scalars, as Magento's files without strict types do.
            array_map($receivers[$type] ??= eval("return fn ($type \$value) => null;"), [$value]);
        } catch (TypeError) {
            $owner = $parameter->getDeclaringClass()?->name;
            throw new TypeError("\$$parameter->name of $owner must be $type, " . get_debug_type($value) . ' given');
        }
    }

    /** @return array<string, mixed> */
    private function cachedDi(string $scope): array
    {
        return $this->objects->get(App\ObjectManager\ConfigLoader::class)->load($scope);
    }

    /** @return array<string, mixed> */
    private function di(string $scope): array
    {
        $isOfScope = str_ends_with($this->file, $scope === 'global' ? '/etc/di.xml' : "/$scope/di.xml");
        return $isOfScope && filemtime("$this->root/$this->file") >= filemtime(BP . '/filled')
            ? $this->objects->create(ObjectManager\Config\Reader\Dom::class)->read($scope)
            : $this->cachedDi($scope);
    }

    private function builder(): ObjectManagerInterface
    {
        $config = new Interception\ObjectManager\Config\Developer();
        foreach (['primary', 'global', $this->area] as $scope) {
            $config->extend($this->di($scope));
        }
        $config->setInterceptionConfig($this->objects->get(Interception\Config\Config::class));
        [$shared, $real] = (fn (): array => [$this->_sharedInstances, $this->_factory])->call($this->objects);
        $parameters = (fn (): array => $this->globalArguments)->call($real);

        $factory = new class ($config, null, null, $parameters) extends ObjectManager\Factory\Dynamic\Developer {
            /** @var list<object> Kept, since a destructor would find its object empty. */
            private array $built = [];

            protected function createObject(mixed $type, mixed $args): object
            {
                $class = new ReflectionClass($type);
                foreach ($class->getConstructor()->getParameters() as $position => $parameter) {
                    $parameter->isVariadic() || Shop::pass($args[$position], $parameter);
                }
                return $this->built[] = $class->newInstanceWithoutConstructor();
            }
        };
        $builder = new ObjectManager\ObjectManager($factory, $config, $shared);
        $factory->setObjectManager($builder);
        return $builder;
    }
}
