<?php

/**
 * Says what PHP and Magento fail on in one file of a shop, and in what that file wires.
 *
 * Usage: php judge.php ROOT HOME [FILE [CLASS]]
 *
 * CLASS is the one that FILE should declare, or the one whose entry in a di.xml matters. Without a
 * file it fills Magento's caches in HOME, which has to happen first, on the shop as it is. Each
 * failure is a line that starts with `fails: `. The line `started` says that Magento boots, and the
 * last one is `judged`.
 */

declare(strict_types=1);

namespace Judge;

use Throwable;

function complain(string $message): void
{
    echo "\nfails: ", substr((string) preg_replace('~\s+~', ' ', $message), 0, 400), "\n";
}

function attempt(callable $work): void
{
    try {
        $work();
    } catch (Throwable $error) {
        complain($error->getMessage());
    }
}

function judge(Shop $shop, string $file, string $class): void
{
    $wiring = new Wiring($shop);
    if (str_ends_with($file, '.php')) {
        attempt(fn () => $shop->build($class));
        attempt(fn () => (new Code($shop))->compile($file));
        attempt(fn () => (new Code($shop))->resolveNames($file, $class));
        foreach ($shop->filesThatName($class, $file) as $naming) {
            attempt(fn () => $wiring->follow($naming, $class));
        }
    } elseif (str_ends_with($file, '.phtml')) {
        attempt(fn () => (new Code($shop))->resolveNames($file, ''));
    } elseif (preg_match('~\.(xml|graphqls)$~', $file)) {
        attempt(fn () => (new Readers($shop))->read($file));
        attempt(fn () => $wiring->follow($file, $class));
    }
}

foreach (['Shop', 'Code', 'Readers', 'Wiring'] as $part) {
    require __DIR__ . "/$part.php";
}
error_reporting(E_ALL);
register_shutdown_function(static function (): void {
    $error = error_get_last();
    if ($error && $error['type'] & (E_ERROR | E_PARSE | E_COMPILE_ERROR)) {
        complain($error['message']);
    }
    echo "\njudged\n";
});
[, $root, $home, $file, $class] = $argv + [3 => '', 4 => ''];
attempt(static function () use ($root, $home, $file, $class): void {
    $shop = new Shop($root, $home, $file);
    echo "\nstarted\n";
    $file === '' ? $shop->fillCaches() : judge($shop, "$root/$file", $class);
});
