<?php

declare(strict_types=1);

namespace Rector\NodeTypeResolver\DependencyInjection;

/** It is also each of the services that the worker asks it for, none of which has anything to do. */
final class PHPStanServicesFactory
{
    /** @param list<mixed> $arguments */
    public function __call(string $method, array $arguments): self
    {
        return $this;
    }
}
