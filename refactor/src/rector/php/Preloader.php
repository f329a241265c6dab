<?php

declare(strict_types=1);

namespace Magesnap\Rector;

/** Has the parent load those of Rector's own classes that a fork needed, so that the next need not compile them. */
final class Preloader
{
    /** The libraries inside Rector and PHPStan have a prefix, so none of these is a class of the shop. */
    private const OWN = '/^(RectorPrefix\d+|_PHPStan_\w+|Rector|PHPStan|PhpParser)\\\\/';

    /** For a fork, which leaves their names at its end. */
    public static function noteAtEnd(): void
    {
        $known = get_declared_classes();
        register_shutdown_function(static function () use ($known): void {
            $loaded = preg_grep(self::OWN, array_diff(get_declared_classes(), $known)) ?: [];
            file_put_contents(Folder::LOADED, implode("\n", $loaded));
        });
    }

    public static function loadNoted(): void
    {
        foreach (@file(Folder::LOADED, FILE_IGNORE_NEW_LINES) ?: [] as $class) {
            if (!class_exists($class, false)) {
                spl_autoload_call($class);
            }
        }
        Folder::remove(Folder::LOADED);
    }
}
