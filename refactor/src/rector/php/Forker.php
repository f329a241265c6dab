<?php

declare(strict_types=1);

namespace Magesnap\Rector;

/** Keeps a booted Rector as it is, and gives each call a fork of it. */
final class Forker
{
    /** A file's times count in seconds, so one that is younger than this may change unseen. */
    private const YOUNG_SECONDS = 2;

    /** @var array<string, array{bool, string}> By file: whether its content counts, and its stamp. */
    private array $stamps = [];

    /** @param list<string> $files Those that the boot is about to read. */
    public function __construct(array $files)
    {
        $this->watch($files);
    }

    /**
     * Returns only in a fork. The parent ends when the supervisor does, or a file of its boot changes.
     *
     * @param list<string> $files Those that the boot has read without including them.
     */
    public function serve(array $files, WarmUp $warmUp): void
    {
        $this->watch([...$files, ...get_included_files()]);
        $orders = fopen('php://fd/' . Process::ORDERS, 'r');
        $news = fopen('php://fd/' . Process::NEWS, 'w');
        do {
            $offsets = self::offsets();
            $fork = pcntl_fork();
            if ($fork === 0) {
                posix_setpgid(0, 0);
                Preloader::noteAtEnd();
                // What is registered during the shutdown runs last.
                register_shutdown_function(static fn () => register_shutdown_function([self::class, 'endAtOnce']));
                return;
            }
            if ($fork < 0) {
                exit("PHP cannot fork\n");
            }
            // Either of the two may come first.
            posix_setpgid($fork, $fork);
            fwrite($news, "$fork\n");
            pcntl_waitpid($fork, $status);
            /** @var int $status */
            $code = pcntl_wifexited($status) ? pcntl_wexitstatus($status) : 128 + (int) pcntl_wtermsig($status);
            fwrite($news, "$code\n");
            self::restore($offsets);
            Preloader::loadNoted();
            while (!Process::isReadable($orders, 0) && $warmUp->step()) {
                $this->watch(array_values($warmUp->reflected));
            }
        } while (fgets($orders) !== false && !$this->isOutdated($warmUp));
        // Nothing that the boot has registered for its end may run in the midst of a call.
        posix_kill(-posix_getpid(), SIGKILL);
    }

    /** PHP would visit every object of the boot, and so copy its memory. A fork that has reported is spared that. */
    public static function endAtOnce(): void
    {
        if (strpos((string) file_get_contents(Folder::OUTPUT), '"totals"') !== false) {
            posix_kill(posix_getpid(), SIGKILL);
        }
    }

    /** @param list<string> $files */
    private function watch(array $files): void
    {
        foreach ($files as $file) {
            if (strpos($file, 'phar://') !== 0 && !isset($this->stamps[$file])) {
                $isYoung = time() - (int) @filectime($file) <= self::YOUNG_SECONDS;
                $this->stamps[$file] = [$isYoung, self::stamp($file, $isYoung)];
            }
        }
    }

    private function isOutdated(WarmUp $warmUp): bool
    {
        clearstatcache(true);
        foreach ($this->stamps as $file => [$isYoung, $stamp]) {
            if (self::stamp($file, $isYoung) !== $stamp) {
                return true;
            }
        }
        return array_intersect_key($warmUp->reflected, Call::read()->copies) !== [];
    }

    private static function stamp(string $file, bool $isYoung): string
    {
        return $isYoung ? (string) @md5_file($file) : serialize([@filectime($file), @filemtime($file)]);
    }

    /** @return list<array{resource, int}> The files that are open for reading, such as PHPStan's archive. */
    private static function offsets(): array
    {
        $offsets = [];
        foreach (get_resources('stream') as $stream) {
            ['seekable' => $isSeekable, 'mode' => $mode] = stream_get_meta_data($stream);
            if ($isSeekable && $mode[0] === 'r') {
                $offsets[] = [$stream, (int) ftell($stream)];
            }
        }
        return $offsets;
    }

    /**
     * A fork shares the offset of an open file with its parent, while each has its own buffer of it.
     *
     * @param list<array{resource, int}> $offsets
     */
    private static function restore(array $offsets): void
    {
        foreach ($offsets as [$stream, $offset]) {
            fseek($stream, 0, SEEK_END);
            fseek($stream, $offset);
        }
    }
}
