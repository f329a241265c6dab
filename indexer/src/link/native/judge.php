<?php

/**
 * Has Magento's own readers and schemas judge the configuration of the shop in the current folder.
 *
 * `magesnap index --php COMMAND` writes this script to the command's standard input. It prints one
 * line: `magesnap:` and a JSON list of faults. It reads no env.php, so it reaches no service of the
 * shop, and all that Magento writes goes to a temporary folder.
 */

declare(strict_types=1);

namespace Magesnap;

use Magento\Framework\App\AreaList;
use Magento\Framework\App\Bootstrap;
use Magento\Framework\App\Filesystem\DirectoryList;
use Magento\Framework\App\ObjectManagerFactory;
use Magento\Framework\Autoload\AutoloaderRegistry;
use Magento\Framework\Autoload\ClassLoaderWrapper;
use Magento\Framework\Config\File\ConfigFilePool;
use Magento\Framework\Config\FileResolverInterface;
use Magento\Framework\Config\Reader\Filesystem as Reader;
use Magento\Framework\Config\ValidationStateInterface;
use Magento\Framework\Filesystem\Driver\File;
use Magento\Framework\Filesystem\DriverPool;
use Magento\Framework\ObjectManagerInterface;
use ReflectionProperty;
use Throwable;

/** The readers whose files may lie in the folder of any area. */
const AREA_READERS = [
    'Magento\Framework\ObjectManager\Config\Reader\Dom',
    'Magento\Framework\Event\Config\Reader',
    'Magento\Framework\App\Route\Config\Reader',
    'Magento\Backend\Model\Menu\Config\Reader',
    'Magento\Config\Model\Config\Structure\Reader',
    'Magento\Csp\Model\Collector\CspWhitelistXml\Reader',
];

/** The readers of one scope. Those of modules that are not installed are passed over. */
const READERS = [
    'Magento\Framework\Acl\AclResource\Config\Reader\Filesystem',
    'Magento\Framework\Api\ExtensionAttribute\Config\Reader',
    'Magento\Framework\Cache\Config\Reader',
    'Magento\Framework\Communication\Config\Reader\XmlReader',
    'Magento\Framework\DataObject\Copy\Config\Reader',
    'Magento\Framework\Indexer\Config\Reader',
    'Magento\Framework\MessageQueue\Consumer\Config\Xml\Reader',
    'Magento\Framework\MessageQueue\Publisher\Config\Xml\Reader',
    'Magento\Framework\MessageQueue\Topology\Config\Xml\Reader',
    'Magento\Framework\Mview\Config\Reader',
    'Magento\Framework\Search\Request\Config\FilesystemReader',
    'Magento\Framework\Setup\Declaration\Schema\FileSystem\XmlReader',
    'Magento\Catalog\Model\Attribute\Config\Reader',
    'Magento\Catalog\Model\ProductOptions\Config\Reader',
    'Magento\Catalog\Model\ProductTypes\Config\Reader',
    'Magento\Cron\Model\Config\Reader\Xml',
    'Magento\Cron\Model\Groups\Config\Reader\Xml',
    'Magento\Customer\Model\Address\Config\Reader',
    'Magento\Eav\Model\Entity\Attribute\Config\Reader',
    'Magento\Email\Model\Template\Config\Reader',
    'Magento\ImportExport\Model\Export\Config\Reader',
    'Magento\ImportExport\Model\Import\Config\Reader',
    'Magento\Payment\Model\Config\Reader',
    'Magento\Sales\Model\Config\Reader',
    'Magento\Sales\Model\Order\Pdf\Config\Reader',
    'Magento\Webapi\Model\Config\Reader',
    'Magento\Widget\Model\Config\Reader',
];

/** What a converter says when it wants the database. By then the files have passed their schema. */
const NEEDS_DATABASE = '~^Connection "\w+" is not defined|^The default website isn.t defined~';

/** Loads the shop's autoloader, with Magento's base path set to a folder that is removed at exit. */
function load(string $root): void
{
    $setting = "$root/app/etc/vendor_path.php";
    $autoload = $root . '/' . (is_file($setting) ? (string) require $setting : 'vendor') . '/autoload.php';
    if (!is_file($autoload)) {
        $advice = 'PHP must start in a shop that Composer has installed.';
        file_put_contents('php://stderr', "There is no $autoload. $advice\n");
        exit(1);
    }
    define('BP', sys_get_temp_dir() . '/magesnap-' . bin2hex(random_bytes(8)));
    /** @var object $loader */
    $loader = require $autoload;
    mkdir(BP, 0700);
    register_shutdown_function([new File(), 'deleteDirectory'], BP);
    AutoloaderRegistry::registerAutoloader(new ClassLoaderWrapper($loader));
    Bootstrap::populateAutoloader(BP, []);
}

function boot(string $root): ObjectManagerInterface
{
    $folders = new DirectoryList(BP, [DirectoryList::CONFIG => [DirectoryList::PATH => "$root/app/etc"]]);
    $withoutEnv = new ConfigFilePool([ConfigFilePool::APP_ENV => basename(BP)]);
    return (new ObjectManagerFactory($folders, new DriverPool(), $withoutEnv))->create([]);
}

/** @return list<array{file: ?string, line: int, message: string}> */
function judgeAll(ObjectManagerInterface $objects): array
{
    $developerMode = new class implements ValidationStateInterface {
        public function isValidationRequired(): bool
        {
            return true;
        }
    };
    $areas = array_merge(['global'], $objects->get(AreaList::class)->getCodes());
    $faults = [];
    foreach (array_filter(array_merge(AREA_READERS, READERS), 'class_exists') as $class) {
        try {
            /** @var Reader $reader */
            $reader = $objects->create($class, ['validationState' => $developerMode]);
        } catch (Throwable $error) {
            // The reader of a module that is off lacks its wiring, and has no files either.
            continue;
        }
        foreach (in_array($class, AREA_READERS, true) ? $areas : [null] as $scope) {
            array_push($faults, ...judge($reader, $scope));
        }
    }
    return $faults;
}

/**
 * A reader stops at the first bad file, so it is asked again without each one that it names.
 *
 * @return list<array{file: ?string, line: int, message: string}>
 */
function judge(Reader $reader, ?string $scope): array
{
    /** @var FileResolverInterface $resolver */
    $resolver = property('_fileResolver')->getValue($reader);
    $name = (string) property('_fileName')->getValue($reader);
    $defaultScope = (string) property('_defaultScope')->getValue($reader);
    $files = [];
    foreach ($resolver->get($name, $scope ?? $defaultScope) as $path => $content) {
        $files[$path] = $content;
    }
    $faults = [];
    while (($complaint = complaint($reader, $scope, $files)) !== null) {
        $named = namedFile($complaint);
        if ($named === null || !isset($files[$named])) {
            // With files left out, a fault of the merged whole may be none of the shop's.
            $culprit = $faults ? null : culprit($reader, $scope, $files, gist($complaint));
            return $faults ?: [['file' => $culprit, 'line' => 1, 'message' => gist($complaint)]];
        }
        array_push($faults, ...faultsIn($complaint));
        unset($files[$named]);
    }
    return $faults;
}

/** One that a reader keeps protected. */
function property(string $name): ReflectionProperty
{
    $property = new ReflectionProperty(Reader::class, $name);
    // @mago-expect analysis:deprecated-method (PHP before 8.1 needs it)
    $property->setAccessible(true);
    return $property;
}

/** @param array<string, string> $files */
function complaint(Reader $reader, ?string $scope, array $files): ?string
{
    $resolver = new class ($files) implements FileResolverInterface {
        /** @var array<string, string> */
        private array $files;

        /** @param array<string, string> $files */
        public function __construct(array $files)
        {
            $this->files = $files;
        }

        /**
         * @param string $filename
         * @param string $scope
         * @return array<string, string>
         */
        public function get($filename, $scope): array
        {
            return $this->files;
        }
    };
    $copy = clone $reader;
    property('_fileResolver')->setValue($copy, $resolver);
    try {
        $copy->read($scope);
        return null;
    } catch (Throwable $error) {
        return preg_match(NEEDS_DATABASE, $error->getMessage()) ? null : $error->getMessage();
    }
}

/**
 * The file with which the merge first has that fault.
 *
 * @param array<string, string> $files
 */
function culprit(Reader $reader, ?string $scope, array $files, string $gist): ?string
{
    [$sound, $faulty] = [0, count($files)];
    while ($faulty - $sound > 1) {
        $middle = intdiv($sound + $faulty, 2);
        $complaint = complaint($reader, $scope, array_slice($files, 0, $middle, true)) ?? '';
        [$sound, $faulty] = strpos($complaint, $gist) === false ? [$middle, $faulty] : [$sound, $middle];
    }
    return array_keys($files)[$sound] ?? null;
}

function namedFile(string $complaint): ?string
{
    return preg_match('~ in file "?(.+?\.xml)"?(?: is invalid)?:~', $complaint, $match) ? $match[1] : null;
}

/** The first line that says what is wrong. */
function gist(string $complaint): string
{
    $preamble = '~^\s*$|^Invalid Document|\.xml"?( is invalid)?:$~';
    $lines = preg_grep($preamble, explode("\n", $complaint), PREG_GREP_INVERT) ?: [];
    return trim(reset($lines) ?: $complaint);
}

/** @return list<array{file: ?string, line: int, message: string}> */
function faultsIn(string $complaint): array
{
    preg_match_all('~^(.+)\n+Line: (\d+)$~m', $complaint, $matches, PREG_SET_ORDER);
    return array_map(
        static fn (array $match): array => [
            'file' => namedFile($complaint),
            'line' => max(1, (int) $match[2]),
            'message' => trim($match[1]),
        ],
        $matches ?: [['', gist($complaint), '1']]
    );
}

error_reporting(E_ALL & ~E_DEPRECATED);
ini_set('memory_limit', '2G');
$root = (string) getcwd();
load($root);
try {
    $faults = judgeAll(boot($root));
} catch (Throwable $error) {
    $faults = faultsIn($error->getMessage());
}
$json = (string) json_encode($faults, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_INVALID_UTF8_SUBSTITUTE);
echo "\nmagesnap:", str_replace(["$root/", BP . '/'], '', $json), "\n";
