<?php

declare(strict_types=1);

namespace Rector\Console;

use ParseError;
use Rector\Configuration\Parameter\SimpleParameterProvider as Parameters;
use Rector\Rules;

final class ConsoleApplication
{
    /** @param list<string> $arguments */
    public function run(array $arguments): int
    {
        [$diffs, $errors] = [[], []];
        foreach (self::files((string) realpath(end($arguments))) as $file) {
            $old = (string) file_get_contents($file);
            try {
                token_get_all($old, TOKEN_PARSE);
            } catch (ParseError $fault) {
                $errors[] = ['message' => $fault->getMessage(), 'file' => $file, 'line' => $fault->getLine()];
                continue;
            }
            [$new, $rules] = Rules::apply($old);
            if ($new !== $old) {
                $diffs[] = ['file' => $file, 'diff' => self::diff($old, $new), 'applied_rectors' => $rules];
                in_array('--dry-run', $arguments, true) || file_put_contents($file, $new);
            }
        }
        $report = ['totals' => ['changed_files' => count($diffs), 'errors' => count($errors)]];
        $report += array_filter(['file_diffs' => $diffs, 'errors' => $errors]);
        echo json_encode($report, JSON_PRETTY_PRINT | JSON_THROW_ON_ERROR);
        return $errors === [] ? ($diffs === [] ? 0 : 2) : 1;
    }

    /** @return list<string> */
    private static function files(string $path): array
    {
        if (in_array($path, Parameters::provideArrayParameter('skip'), true)) {
            return [];
        }
        if (is_dir($path)) {
            return array_merge(...array_map(self::files(...), glob("$path/*") ?: []));
        }
        return str_ends_with($path, '.php') ? [(string) realpath($path)] : [];
    }

    /** One hunk that replaces every line. */
    private static function diff(string $old, string $new): string
    {
        $header = sprintf('@@ -1,%d +1,%d @@', substr_count($old, "\n"), substr_count($new, "\n"));
        return "--- Original\n+++ New\n$header\n" . preg_replace('/^/m', '-', $old) . preg_replace('/^/m', '+', $new);
    }
}
