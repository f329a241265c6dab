<?php

declare(strict_types=1);

namespace Rector;

use Rector\Configuration\Parameter\SimpleParameterProvider as Parameters;

/** Each method does what Rector's rule of that name does, for code that is laid out as in the tests. */
final class Rules
{
    /** @return array{string, list<string>} The new code, and the rules that changed it. */
    public static function apply(string $code): array
    {
        $applied = [];
        foreach (Parameters::provideArrayParameter('rules') as $rule) {
            $method = lcfirst(substr($rule, strrpos($rule, '\\') + 1, -strlen('Rector')));
            $new = self::$method($code);
            $applied = $new === $code ? $applied : [...$applied, $rule];
            $code = $new;
        }
        return [$code, $applied];
    }

    private static function classPropertyAssignToConstructorPromotion(string $code): string
    {
        preg_match_all('/^ +\$this->(\w+) = \$(\w+);\r?\n/m', $code, $assignments, PREG_SET_ORDER);
        foreach ($assignments as [$assignment, $property, $parameter]) {
            $code = preg_replace("/^ +private [^\\n(]*\\$$property;\\s*\\n/m", '', str_replace($assignment, '', $code));
            $code = preg_replace("/([\\w\\\\]+) \\$$parameter\\b/", "private $1 \\$$property", $code, 1);
        }
        return $code;
    }

    private static function removeEmptyClassMethod(string $code): string
    {
        return preg_replace('/^ +public function (?!__)\w+\(.*\)\s*\{\s*\}\r?\n/m', '', $code);
    }

    private static function removeUnusedPromotedProperty(string $code): string
    {
        $kept = static fn (array $it): string => str_contains($code, "\$this->$it[1]") ? $it[0] : '';
        return preg_replace_callback('/, private \w+ \$(\w+)[^,)]*/', $kept, $code);
    }

    /** Rector has no such rule, but a shop may write one. */
    private static function removeFirstParameter(string $code): string
    {
        return preg_replace('/(?<=\()\$\w+, /', '', $code);
    }

    private static function renameParamToMatchType(string $code): string
    {
        $renamed = static fn (array $it): string => "($it[1] \$" . lcfirst($it[1]) . ')';
        return preg_replace_callback('/\(([A-Z]\w+) \$\w+\)/', $renamed, $code);
    }

    private static function stringClassNameToClassConstant(string $code): string
    {
        $constant = static fn (array $it): string => self::exists($it[1]) ? "\\$it[1]::class" : $it[0];
        return preg_replace_callback('/\'(\w+(?:\\\\\w+)+)\'/', $constant, $code);
    }

    /** As PHPStan does, it looks only in the file of the first autoloader that opens one. */
    private static function exists(string $class): bool
    {
        $included = count(get_included_files());
        foreach (spl_autoload_functions() as $load) {
            if (count(get_included_files()) === $included && !self::isDeclared($class)) {
                $load($class);
            }
        }
        return self::isDeclared($class);
    }

    private static function isDeclared(string $class): bool
    {
        return class_exists($class, false) || interface_exists($class, false);
    }
}
