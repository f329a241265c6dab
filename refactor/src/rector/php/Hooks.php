<?php

declare(strict_types=1);

namespace Magesnap\Rector;

use Rector\Config\RectorConfig;
use Rector\Configuration\Parameter\SimpleParameterProvider as Parameters;
use Rector\Console\ConsoleApplication;
use Rector\NodeTypeResolver\DependencyInjection\PHPStanServicesFactory;
use Throwable;

/** What the worker does inside Rector. Only this and `WarmUp` know Rector's internals. */
final class Hooks
{
    private static RectorConfig $config;
    private static ?Forker $forker = null;

    public static function configure(RectorConfig $config): void
    {
        self::$config = $config;
        $call = Call::read();
        // Rector's parallel jobs run its command `worker`, and stay in the group of their parent.
        $isMain = $_SERVER['argv'][1] === 'process';
        if ($isMain && function_exists('posix_setpgid')) {
            posix_setpgid(0, 0);
        }
        $isKnown = class_exists(Parameters::class) && in_array('make', get_class_methods($config), true);
        if ($isKnown && $isMain && $call->canFork) {
            self::$forker = new Forker([$call->config, ...$call->watched]);
        }
        $config->import(realpath($call->config) ?: $call->config);
        // What Rector finds with stand-ins must not get into the cache of the shop's own runs.
        $config->cacheDirectory(Folder::CACHE);
        if ($isKnown) {
            Parameters::setParameter('no-diffs', false);
            Parameters::addParameter('bootstrap_files', [__DIR__ . '/booted.php']);
        } else {
            self::prepare($call);
        }
    }

    /** Rector goes on with its command when this returns, which it does once in each fork. */
    public static function afterBoot(): void
    {
        if (self::$forker !== null && ($warmUp = self::warmUp()) !== null) {
            /** @var list<string> $phpStanConfigs */
            $phpStanConfigs = Parameters::provideArrayParameter('phpstan_for_rector_paths');
            self::$forker->serve($phpStanConfigs, $warmUp);
            $_SERVER['argv'] = Call::read()->arguments();
        }
        self::skipCopies();
        self::prepare(Call::read());
    }

    /** Builds Rector's services, which every call needs. Nothing if Rector has others. */
    private static function warmUp(): ?WarmUp
    {
        try {
            self::$config->make(ConsoleApplication::class);
            $warmUp = new WarmUp(self::$config->make(PHPStanServicesFactory::class), Call::read());
            $warmUp->forgetPaths();
            return $warmUp;
        } catch (Throwable $difference) {
            return null;
        }
    }

    private static function prepare(Call $call): void
    {
        if ($call->skipped !== []) {
            self::$config->skip(array_map(static fn (string $it): string => (string) realpath($it), $call->skipped));
        }
        if (!$call->isParallel) {
            self::$config->disableParallel();
        }
        // PHPStan finds a class by noting which file the first autoloader opens for it.
        spl_autoload_register(static function (string $class) use ($call): void {
            if (isset($call->copies[strtolower($class)])) {
                require $call->copies[strtolower($class)];
            }
        }, true, true);
        spl_autoload_register(static function (string $class): void {
            if (is_file(Folder::standIn($class))) {
                require Folder::standIn($class);
            }
        });
    }

    /** What the config skips in a file, it skips in the copy of its unsaved text too. */
    private static function skipCopies(): void
    {
        /** @var array<int|string, string|list<string>> $skip */
        $skip = Parameters::provideArrayParameter('skip');
        foreach ($skip as $key => $skipped) {
            if (is_array($skipped)) {
                $skip[$key] = [...$skipped, ...array_map([Folder::class, 'copyOf'], $skipped)];
            } elseif (is_int($key) && strpos($skipped, '/') !== false) {
                $skip[] = Folder::copyOf($skipped);
            }
        }
        Parameters::setParameter('skip', $skip);
    }
}
