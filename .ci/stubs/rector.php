<?php

// The types of what our PHP uses of Rector and of the libraries inside it, which CI does not have.

namespace Rector\Config {
    class RectorConfig
    {
        public function cacheDirectory(string $directoryPath): void {}

        public function disableParallel(): void {}

        public function import(string $filePath): void {}

        /** @param list<string> $skip */
        public function skip(array $skip): void {}

        /**
         * @template T of object
         * @param class-string<T> $abstract
         * @return T
         */
        public function make(string $abstract): object {}
    }
}

namespace Rector\Configuration\Parameter {
    class SimpleParameterProvider
    {
        public static function addParameter(string $name, mixed $value): void {}

        public static function provideArrayParameter(string $name): array {}

        public static function setParameter(string $name, mixed $value): void {}
    }
}

namespace Rector\Console {
    class ConsoleApplication {}
}

namespace Rector\NodeTypeResolver\DependencyInjection {
    use Rector\NodeTypeResolver\Reflection\BetterReflection\SourceLocatorProvider\DynamicSourceLocatorProvider;

    class PHPStanServicesFactory
    {
        public function createDynamicSourceLocatorProvider(): DynamicSourceLocatorProvider {}

        public function createReflectionProvider(): \PHPStan\Reflection\ReflectionProvider {}

        /**
         * @template T of object
         * @param class-string<T> $type
         * @return T
         */
        public function getByType(string $type): object {}
    }
}

namespace Rector\NodeTypeResolver\Reflection\BetterReflection\SourceLocatorProvider {
    class DynamicSourceLocatorProvider
    {
        public function reset(): void {}
    }
}

namespace PHPStan\Reflection {
    class ClassReflection
    {
        public function getFileName(): ?string {}

        public function getResolvedPhpDoc(): ?object {}
    }

    interface FunctionReflection
    {
        /** @return list<object> */
        public function getVariants(): array;
    }

    interface ReflectionProvider
    {
        public function getClass(string $className): ClassReflection;

        public function getFunction(\PhpParser\Node\Name $nameNode, ?object $namespaceAnswerer): FunctionReflection;

        public function hasClass(string $className): bool;
    }
}

namespace PHPStan\Reflection\BetterReflection\SourceLocator {
    class FileNodesFetcher
    {
        public function fetchNodes(string $fileName): object {}
    }
}

namespace PhpParser\Node {
    class Name
    {
        public function __construct(string $name) {}
    }
}

namespace PHPUnit\Framework {
    abstract class TestCase {}
}
