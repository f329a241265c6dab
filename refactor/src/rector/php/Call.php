<?php

declare(strict_types=1);

namespace Magesnap\Rector;

/** One run of Rector. The supervisor saves it, and each of Rector's processes reads it. */
final class Call
{
    public string $rector;
    public string $config;
    /** @var list<string> Files that Rector rests on, though PHP does not include them. */
    public array $watched;
    /** @var list<array{class: string, path: string, is_own: bool}> What is worth reading ahead. */
    public array $common;
    public string $path;
    /** @var list<string> */
    public array $skipped;
    public bool $isParallel;
    public int $seconds;
    public bool $canFork;
    /** @var array<string, string> The copies of unsaved files, by their classes in lower case. */
    public array $copies = [];

    /** Stores what a request of magesnap brings. `worker.rs` has its fields. */
    public static function save(string $line): self
    {
        /**
         * @var array{
         *     rector: string, config: string, watched: list<string>, path: string, is_parallel: bool, seconds: int,
         *     common: list<array{class: string, path: string, is_own: bool}>, stand_ins: array<string, ?string>,
         *     unsaved: list<array{path: string, text: string, classes: list<string>}>, skipped: list<string>
         * } $request
         */
        $request = json_decode($line, true, 8, JSON_THROW_ON_ERROR);
        foreach ($request['stand_ins'] as $class => $source) {
            $file = Folder::standIn($class);
            $source === null ? Folder::remove($file) : Folder::write($file, $source);
        }
        $call = new self();
        $call->rector = $request['rector'];
        $call->config = $request['config'];
        $call->watched = $request['watched'];
        $call->common = $request['common'];
        $call->path = $request['path'];
        $call->skipped = $request['skipped'];
        $call->isParallel = $request['is_parallel'];
        $call->seconds = $request['seconds'];
        $call->canFork = function_exists('pcntl_fork') && function_exists('posix_setpgid');
        Folder::remove(Folder::UNSAVED);
        foreach ($request['unsaved'] as ['path' => $path, 'text' => $text, 'classes' => $classes]) {
            $copy = Folder::copyOf($path);
            Folder::write($copy, $text);
            $call->copies += array_fill_keys(array_map('strtolower', $classes), $copy);
            $call->path = $call->path === $path ? $copy : $call->path;
        }
        Folder::write(Folder::CALL, serialize($call));
        return $call;
    }

    public static function read(): self
    {
        /** @var self */
        return unserialize((string) file_get_contents(Folder::CALL), ['allowed_classes' => [self::class]]);
    }

    /**
     * Rector's cache is cleared, since it would pass over a file whose neighbours have changed.
     * `--xdebug` keeps it from starting anew without that extension.
     *
     * @return list<string>
     */
    public function arguments(): array
    {
        $options = ['--dry-run', '--output-format=json', '--no-ansi', '--clear-cache', '--xdebug'];
        return [$this->rector, 'process', ...$options, '--config', __DIR__ . '/config.php', '--', $this->path];
    }
}
