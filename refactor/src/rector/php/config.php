<?php

// The config that Rector is given: the shop's own, and what the worker needs on top of it.

declare(strict_types=1);

namespace Magesnap\Rector;

use Rector\Config\RectorConfig;

foreach (['Call', 'Folder', 'Forker', 'Hooks', 'Preloader', 'Process', 'WarmUp'] as $class) {
    require_once __DIR__ . "/$class.php";
}

return static function (RectorConfig $config): void {
    Hooks::configure($config);
};
