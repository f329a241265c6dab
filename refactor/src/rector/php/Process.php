<?php

declare(strict_types=1);

namespace Magesnap\Rector;

use RuntimeException;

/**
 * Rector's plain command. If it can, it stays after its boot and forks for each call, and `Forker`
 * is the other end of its two pipes. If not, it does its one call and ends.
 */
final class Process
{
    public const ORDERS = 3;
    public const NEWS = 4;
    private const SIGKILL = 9;
    private const PATIENCE_MICROSECONDS = 5000000;

    /** @var resource */
    private $handle;
    /** @var array<int, resource> */
    private array $pipes = [];
    private int $id;
    /** The fork that has the present call. */
    private ?int $fork = null;
    private bool $isIdle = false;

    public function __construct(Call $call)
    {
        $output = ['file', Folder::OUTPUT, 'a'];
        $streams = [['null'], $output, $output];
        if ($call->canFork) {
            $streams += [self::ORDERS => ['pipe', 'r'], self::NEWS => ['pipe', 'w']];
        }
        $ini = php_ini_loaded_file();
        $command = [PHP_BINARY, ...($ini === false ? [] : ['-c', $ini]), ...$call->arguments()];
        $pipes = [];
        // @mago-expect analysis:possibly-invalid-argument (It does not know the descriptor `null`.)
        $handle = proc_open($command, $streams, $pipes);
        if ($handle === false) {
            throw new RuntimeException('cannot start ' . PHP_BINARY);
        }
        [$this->handle, $this->pipes, $this->id] = [$handle, $pipes, proc_get_status($handle)['pid']];
    }

    /** False if it has ended instead, as it does when a file of its boot has changed. */
    public function forkAgain(): bool
    {
        $this->isIdle = false;
        @fwrite($this->pipes[self::ORDERS], "\n");
        $this->fork = $this->news(self::PATIENCE_MICROSECONDS);
        return $this->fork !== null;
    }

    /** Null if the call has not ended within that time. */
    public function exitCode(int $microseconds): ?int
    {
        $news = $this->news($microseconds);
        if ($news === null) {
            $status = proc_get_status($this->handle);
            return $status['running'] ? null : ($status['signaled'] ? 128 + $status['termsig'] : $status['exitcode']);
        }
        $this->isIdle = $this->fork !== null;
        $this->fork ??= $news;
        return $this->isIdle ? $news : null;
    }

    /** Kills all that the call has left running. True if the process can take another. */
    public function endCall(): bool
    {
        if ($this->fork === null) {
            return false;
        }
        posix_kill(-$this->fork, self::SIGKILL);
        $this->fork = null;
        return $this->isIdle || $this->news(self::PATIENCE_MICROSECONDS) !== null;
    }

    public function kill(): void
    {
        $this->endCall();
        if (function_exists('posix_kill')) {
            posix_kill(-$this->id, self::SIGKILL);
        }
        if (proc_get_status($this->handle)['running']) {
            proc_terminate($this->handle, self::SIGKILL);
        }
        proc_close($this->handle);
    }

    /** @param resource $stream */
    public static function isReadable($stream, int $microseconds): bool
    {
        [$read, $none] = [[$stream], null];
        return (int) stream_select($read, $none, $none, intdiv($microseconds, 1000000), $microseconds % 1000000) > 0;
    }

    /** The next number that `Forker` tells: a fork's id, and then its exit code. */
    private function news(int $microseconds): ?int
    {
        $pipe = $this->pipes[self::NEWS] ?? null;
        if ($pipe === null || feof($pipe)) {
            usleep(max(0, min($microseconds, 20000)));
            return null;
        }
        $line = self::isReadable($pipe, $microseconds) ? fgets($pipe) : false;
        return $line === false ? null : (int) $line;
    }
}
