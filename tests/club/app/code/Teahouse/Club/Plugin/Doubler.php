<?php

namespace Teahouse\Club\Plugin;

use Teahouse\Club\Api\CardInterface;

class Doubler
{
    public function afterAddStamp(CardInterface $subject, int $result): int
    {
        return 2 * $result;
    }
}
