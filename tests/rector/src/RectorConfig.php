<?php

declare(strict_types=1);

namespace Rector\Config;

use Rector\Configuration\Parameter\SimpleParameterProvider as Parameters;
use RuntimeException;

final class RectorConfig
{
    public function import(string $file): void
    {
        (require $file)($this);
    }

    /** @param list<string> $rules */
    public function rules(array $rules): void
    {
        Parameters::addParameter('rules', $rules);
    }

    /** @param array<int|string, string|list<string>> $skip */
    public function skip(array $skip): void
    {
        Parameters::addParameter('skip', $skip);
    }

    /** @param list<string> $files */
    public function bootstrapFiles(array $files): void
    {
        Parameters::setParameter('bootstrap_files', $files);
    }

    public function make(string $service): object
    {
        return getenv('OTHER_INTERNALS') ? throw new RuntimeException("there is no $service") : new $service();
    }

    /**
     * No other setting has an effect.
     *
     * @param list<mixed> $arguments
     */
    public function __call(string $method, array $arguments): self
    {
        return $this;
    }
}
