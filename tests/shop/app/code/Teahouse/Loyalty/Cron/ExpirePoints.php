<?php

namespace Teahouse\Loyalty\Cron;

use Teahouse\Loyalty\Model\PointsBalance;

/** Lets unused reward points expire at the start of each year. */
class ExpirePoints
{
    public function __construct(private PointsBalance $balance)
    {
    }

    public function execute(): void
    {
        $this->balance->reset();
    }
}
