<?php

// A stand-in for Rector. It boots in Rector's order, and prints Rector's JSON for a few of its rules.

declare(strict_types=1);

use Rector\Config\RectorConfig;
use Rector\Configuration\Parameter\SimpleParameterProvider as Parameters;
use Rector\Console\ConsoleApplication;

foreach (glob(__DIR__ . '/../src/*.php') ?: [] as $source) {
    require $source;
}
$config = new RectorConfig();
try {
    $config->import($_SERVER['argv'][array_search('--config', $_SERVER['argv'], true) + 1]);
    foreach (Parameters::provideArrayParameter('bootstrap_files') as $file) {
        require $file;
    }
} catch (Throwable $fault) {
    echo json_encode(['fatal_errors' => [$fault->getMessage()]]);
    exit(1);
}
exit((new ConsoleApplication())->run($_SERVER['argv']));
