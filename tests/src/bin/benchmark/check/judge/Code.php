<?php

declare(strict_types=1);

namespace Judge;

use Magento\Framework\Code\Validator\ConstructorIntegrity;
use Magento\Framework\Escaper;
use Magento\Setup\Module\Di\Code\Reader\ClassReaderDecorator;
use Magento\Setup\Module\Di\Code\Reader\FileClassScanner;
use Magento\Setup\Module\Di\Code\Scanner;
use Magento\Setup\Module\Di\Compiler\Log;
use PhpToken;
use ReflectionClass;
use Symfony\Component\Console\Output\BufferedOutput;

/** What `setup:di:compile` does with one file, and what PHP does with the names in it. */
final class Code
{
    public function __construct(private readonly Shop $shop)
    {
    }

    public function compile(string $file): void
    {
        $class = (new FileClassScanner($file))->getClassName();
        if (!class_exists($class)) {
            require_once $file;
        }
        $this->generate(Scanner\PhpScanner::class, $file);
        (new ConstructorIntegrity())->validate($class);
        $this->shop->objects->get(ClassReaderDecorator::class)->getConstructor($class);
    }

    /** Generates the factories and proxies that one of the compiler's scanners finds in a file. */
    public function generate(string $scanner, string $file): void
    {
        $writer = new Log\Writer\Console($output = new BufferedOutput());
        $log = new Log\Log($writer, $writer);
        array_map('class_exists', (new $scanner($log))->collectEntities([$file]));
        try {
            $log->report();
        } finally {
            $log->hasError() && complain($output->fetch());
        }
    }

    /** Parses a file, and looks up the names at which PHP would stop when it got there. */
    public function resolveNames(string $file, string $class): void
    {
        $tokens = PhpToken::tokenize(file_get_contents($file), TOKEN_PARSE);
        $isCode = fn (PhpToken $it): bool => !$it->is([T_COMMENT, T_DOC_COMMENT, T_CONSTANT_ENCAPSED_STRING]);
        $code = implode(array_filter($tokens, $isCode));
        $all = fn (string $pattern): array => preg_match_all($pattern, $code, $found, PREG_SET_ORDER) ? $found : [];

        $imports = ['self' => $class, 'static' => $class];
        foreach ($all('~^use \\\\?((?:\w+\\\\)*(\w+))(?: as (\w+))?;~m') as $import) {
            $imports[$import[3] ?? $import[2]] = $import[1];
        }
        $namespace = $all('~^namespace ([\w\\\\]+)~m')[0][1] ?? '';
        $resolve = function (string $name) use ($imports, $namespace): string {
            $first = explode('\\', $name)[0];
            return $first === '' ? $name : ($imports[$first] ?? "$namespace\\$first") . substr($name, strlen($first));
        };

        foreach ($all('~\bnew ([A-Z\\\\][\w\\\\]*)~') as [, $name]) {
            class_exists($resolve($name)) || complain("Class \"$name\" not found");
        }
        foreach ($all('~(?<![$\w\\\\])([\w\\\\]+)::([A-Z][A-Z\d_]*)\b~') as [$whole, $name, $constant]) {
            $owner = $resolve($name);
            attempt(fn () => (new ReflectionClass($owner))->hasConstant($constant) || complain("Undefined $whole"));
        }
        $receivers = $class === '' ? ['$escaper' => Escaper::class] : $this->receiversIn($class);
        foreach ($all('~(\$\w+(?:->\w+)?)->(\w+)\(~') as [, $receiver, $method]) {
            $type = $receivers[$receiver] ?? null;
            if ($type && !method_exists($type, $method) && !method_exists($type, '__call')) {
                complain("Call to undefined method $type::$method()");
            }
        }
    }

    /** @return array<string, string> `$this`, and the properties that are named after an injected object. */
    private function receiversIn(string $class): array
    {
        $receivers = ['$this' => $class];
        foreach ((new ReflectionClass($class))->getConstructor()?->getParameters() ?? [] as $parameter) {
            $type = ltrim((string) $parameter->getType(), '?');
            if (str_contains($type, '\\')) {
                attempt(function () use (&$receivers, $parameter, $type): void {
                    $receivers["\$this->$parameter->name"] = $this->shop->build($type)::class;
                    $receivers["\$this->_$parameter->name"] = $this->shop->build($type)::class;
                });
            }
        }
        return $receivers;
    }
}
