<?php

declare(strict_types=1);

namespace Magesnap\Rector;

/**
 * Answers each line of the input with a run of Rector. It runs none of the shop's code, so it can
 * always end what does, also in a container that no signal of magesnap reaches.
 */
final class Supervisor
{
    /** Tells an answer from what PHP itself may print. */
    private const MARK = "\nmagesnap-rector ";
    private const MAX_OUTPUT = 64 << 20;
    private const LOOK_MICROSECONDS = 20000;

    private ?Process $process = null;

    public function serve(): void
    {
        ini_set('memory_limit', '-1');
        putenv('XDEBUG_MODE=off');
        try {
            while (($line = fgets(STDIN)) !== false) {
                $answer = $this->answer(Call::save($line));
                echo self::MARK, json_encode($answer, JSON_INVALID_UTF8_SUBSTITUTE), "\n";
            }
        } finally {
            $this->stop();
        }
    }

    /** @return array{end: array{exited: int}|string, output: string, warm_boot: bool} */
    private function answer(Call $call): array
    {
        Folder::write(Folder::OUTPUT, '');
        $deadline = microtime(true) + $call->seconds;
        $process = $this->process;
        $isWarm = $process !== null && $process->forkAgain();
        if ($process === null || !$isWarm) {
            $this->stop();
            $process = $this->process = new Process($call);
        }
        $end = $this->wait($process, $deadline);
        if (!$process->endCall()) {
            $this->stop();
        }
        $output = $end === 'flooded' ? '' : (string) file_get_contents(Folder::OUTPUT);
        return ['end' => $end, 'output' => $output, 'warm_boot' => $isWarm];
    }

    /** @return array{exited: int}|string */
    private function wait(Process $process, float $deadline)
    {
        while (($code = $process->exitCode(self::LOOK_MICROSECONDS)) === null) {
            clearstatcache();
            if ((int) filesize(Folder::OUTPUT) > self::MAX_OUTPUT) {
                return 'flooded';
            }
            // No request comes during a call, so input means that magesnap has gone. Windows cannot tell.
            $hasGone = PHP_OS_FAMILY !== 'Windows' && Process::isReadable(STDIN, 0);
            if ($hasGone || microtime(true) > $deadline) {
                return 'timed_out';
            }
        }
        return ['exited' => $code];
    }

    private function stop(): void
    {
        if ($this->process !== null) {
            $this->process->kill();
            $this->process = null;
        }
    }
}
