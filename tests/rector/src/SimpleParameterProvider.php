<?php

declare(strict_types=1);

namespace Rector\Configuration\Parameter;

final class SimpleParameterProvider
{
    /** @var array<string, mixed> */
    private static array $parameters = [];

    public static function setParameter(string $name, mixed $value): void
    {
        self::$parameters[$name] = $value;
    }

    /** @param array<mixed> $values */
    public static function addParameter(string $name, array $values): void
    {
        self::$parameters[$name] = array_merge(self::provideArrayParameter($name), $values);
    }

    /** @return array<mixed> */
    public static function provideArrayParameter(string $name): array
    {
        return self::$parameters[$name] ?? [];
    }
}
