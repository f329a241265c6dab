<?php

// The last of Rector's bootstrap files.

declare(strict_types=1);

Magesnap\Rector\Hooks::afterBoot();
