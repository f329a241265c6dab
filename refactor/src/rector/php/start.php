<?php

// PHP evaluates this, since a container shares no folder with magesnap. The next line of the input
// holds the worker's other files.

declare(strict_types=1);

namespace Magesnap\Rector;

$folder = (string) realpath(sys_get_temp_dir()) . '/magesnap-rector-' . bin2hex(random_bytes(8));
if (!mkdir($folder, 0700)) {
    exit(1);
}
/** @var array<string, string> $sources */
$sources = json_decode((string) fgets(STDIN), true, 2, JSON_THROW_ON_ERROR);
foreach ($sources as $name => $source) {
    file_put_contents("$folder/$name", $source);
}
foreach (['Call', 'Folder', 'Process', 'Supervisor'] as $class) {
    require "$folder/$class.php";
}
register_shutdown_function([Folder::class, 'remove'], $folder);
(new Supervisor())->serve();
