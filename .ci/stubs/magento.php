<?php

// The types of what our PHP uses of Magento, which CI does not have.

namespace Magento\Framework {
    interface ObjectManagerInterface
    {
        /**
         * @template T of object
         * @param class-string<T> $type
         * @return T
         */
        public function create(string $type, array $arguments = []): object;

        /**
         * @template T of object
         * @param class-string<T> $type
         * @return T
         */
        public function get(string $type): object;
    }
}

namespace Magento\Framework\App {
    class AreaList
    {
        /** @return list<string> */
        public function getCodes(): array {}
    }

    class Bootstrap
    {
        public static function populateAutoloader(string $rootDir, array $initParams): void {}
    }

    class ObjectManagerFactory
    {
        public function __construct(
            Filesystem\DirectoryList $directoryList,
            \Magento\Framework\Filesystem\DriverPool $driverPool,
            \Magento\Framework\Config\File\ConfigFilePool $configFilePool
        ) {}

        public function create(array $arguments): \Magento\Framework\ObjectManagerInterface {}
    }
}

namespace Magento\Framework\App\Filesystem {
    class DirectoryList
    {
        public const CONFIG = 'etc';
        public const PATH = 'path';

        public function __construct(string $root, array $config = []) {}
    }
}

namespace Magento\Framework\Autoload {
    class AutoloaderRegistry
    {
        public static function registerAutoloader(ClassLoaderWrapper $newAutoloader): void {}
    }

    class ClassLoaderWrapper
    {
        public function __construct(object $autoloader) {}
    }
}

namespace Magento\Framework\Config {
    interface FileResolverInterface
    {
        /**
         * @param string $filename
         * @param string $scope
         * @return iterable<string, string>
         */
        public function get($filename, $scope);
    }

    interface ValidationStateInterface
    {
        /** @return bool */
        public function isValidationRequired();
    }
}

namespace Magento\Framework\Config\File {
    class ConfigFilePool
    {
        public const APP_ENV = 'app_env';

        /** @param array<string, string> $additionalConfigFiles */
        public function __construct(array $additionalConfigFiles = []) {}
    }
}

namespace Magento\Framework\Config\Reader {
    class Filesystem
    {
        public function read(?string $scope = null): array {}
    }
}

namespace Magento\Framework\Filesystem {
    class DriverPool {}
}

namespace Magento\Framework\Filesystem\Driver {
    class File
    {
        public function deleteDirectory(string $path): bool {}
    }
}
