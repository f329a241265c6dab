<?php

namespace Teahouse\Loyalty\Test\Unit;

use PHPUnit\Framework\TestCase;
use Teahouse\Loyalty\Model\PointsBalance;

class PointsBalanceTest extends TestCase
{
    public function testSpendingMakesAMember(): void
    {
        $balance = new PointsBalance();
        $balance->earn(120.50);
        $this->assertTrue($balance->isMember());
    }
}
