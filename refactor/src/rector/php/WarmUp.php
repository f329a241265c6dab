<?php

declare(strict_types=1);

namespace Magesnap\Rector;

use PhpParser\Node\Name;
use PHPStan\Reflection\BetterReflection\SourceLocator\FileNodesFetcher;
use PHPUnit\Framework\TestCase;
use Rector\NodeTypeResolver\DependencyInjection\PHPStanServicesFactory;
use ReflectionClass;
use Throwable;

/** What most calls would do again, for the parent to do once while no call is waiting. */
final class WarmUp
{
    /** PHPStan parses a large file of declarations for each, and asks for most of them in any code. */
    private const CLASSES = [
        'ArrayAccess', 'ArrayObject', 'Closure', 'DateTime', 'DOMDocument', 'DOMNamedNodeMap', 'DOMNodeList',
        'Dom\DtdNamedNodeMap', 'Dom\HTMLCollection', 'Dom\NamedNodeMap', 'Dom\NodeList', 'Exception', 'FFI\CData',
        'FilesystemIterator', 'GlobIterator', 'InvalidArgumentException', 'JsonSerializable', 'PDO', 'PDORow',
        'ReflectionClass', 'ReflectionFunction', 'ReflectionProperty', 'ResourceBundle', 'SimpleXMLElement',
        'SoapClient', 'SplFixedArray', 'SplObjectStorage', 'stdClass', 'Threaded',
    ];
    private const FUNCTIONS = [
        'array_filter', 'array_key_exists', 'array_map', 'array_merge', 'count', 'explode', 'implode', 'in_array',
        'is_array', 'json_encode', 'preg_match', 'round', 'sprintf', 'str_replace', 'strlen', 'trim',
    ];

    /** @var array<string, string> By class in lower case, the files whose change PHPStan would now miss. */
    public array $reflected = [];

    private PHPStanServicesFactory $phpStan;
    /** @var list<callable(): mixed> */
    private array $steps = [];

    public function __construct(PHPStanServicesFactory $phpStan, Call $call)
    {
        $this->phpStan = $phpStan;
        $reflection = $phpStan->createReflectionProvider();
        foreach (self::CLASSES as $class) {
            $this->steps[] = fn (): bool => $reflection->hasClass($class);
        }
        foreach (self::FUNCTIONS as $name) {
            $this->steps[] = fn (): array => $reflection->getFunction(new Name($name), null)->getVariants();
        }
        $this->steps[] = fn () => $this->parseTestCase();
        foreach ($call->common as ['class' => $class, 'path' => $path, 'is_own' => $isOwn]) {
            $mayChange = $isOwn || isset($call->copies[strtolower($class)]);
            $this->steps[] = fn () => $mayChange ? $this->parse($path) : $this->reflect($class);
        }
    }

    /** False if nothing is left to do. */
    public function step(): bool
    {
        $step = array_shift($this->steps);
        if ($step === null) {
            return false;
        }
        try {
            $step();
        } catch (Throwable $fault) {
            // A call that needs the same will meet the fault, and report it.
        }
        $this->forgetPaths();
        return true;
    }

    /** Rector would remember that it has no paths to look in. */
    public function forgetPaths(): void
    {
        $this->phpStan->createDynamicSourceLocatorProvider()->reset();
    }

    /** Rector loads this class after its bootstrap files, and its rules ask of any class whether it is a test. */
    private function parseTestCase(): void
    {
        for ($class = new ReflectionClass(TestCase::class); $class !== false; $class = $class->getParentClass()) {
            $this->parse((string) $class->getFileName());
        }
    }

    /** PHPStan finds a parsed file by its content, so this cannot go stale. */
    private function parse(string $file): void
    {
        $this->phpStan->getByType(FileNodesFetcher::class)->fetchNodes((string) realpath($file));
    }

    private function reflect(string $class): void
    {
        $reflection = $this->phpStan->createReflectionProvider()->getClass($class);
        $this->reflected[strtolower($class)] = (string) $reflection->getFileName();
        $reflection->getResolvedPhpDoc();
    }
}
