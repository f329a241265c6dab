<?php

declare(strict_types=1);

namespace Magesnap\Rector;

use RuntimeException;

/** The worker's temporary folder. It holds these scripts, and all that a call leaves for Rector. */
final class Folder
{
    public const CALL = __DIR__ . '/call';
    public const CACHE = __DIR__ . '/cache';
    public const LOADED = __DIR__ . '/loaded';
    public const OUTPUT = __DIR__ . '/output';
    public const STAND_INS = __DIR__ . '/stand-ins';
    public const UNSAVED = __DIR__ . '/unsaved';

    public static function standIn(string $class): string
    {
        return self::STAND_INS . '/' . md5(strtolower($class)) . '.php';
    }

    /** A copy's path ends as that of its file, so that patterns which match one match both. */
    public static function copyOf(string $path): string
    {
        return self::UNSAVED . '/' . ltrim(str_replace(':', '', realpath($path) ?: $path), '/');
    }

    public static function write(string $file, string $text): void
    {
        $hasFolder = is_dir(dirname($file)) || mkdir(dirname($file), 0700, true);
        if (!$hasFolder || file_put_contents($file, $text) !== strlen($text)) {
            throw new RuntimeException("cannot write $file");
        }
    }

    public static function remove(string $path): void
    {
        clearstatcache();
        if (is_dir($path) && !is_link($path)) {
            foreach (array_diff(scandir($path) ?: [], ['.', '..']) as $name) {
                self::remove("$path/$name");
            }
            rmdir($path);
        } elseif (is_link($path) || file_exists($path)) {
            unlink($path);
        }
    }
}
