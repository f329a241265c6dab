<?php

namespace Teahouse\Loyalty\Plugin;

use Kettle\Checkout\Model\Cart;
use Teahouse\Loyalty\Model\PointsBalance;

/** Takes a percentage off the subtotal for members of the loyalty programme. */
class MemberDiscount
{
    public function __construct(private PointsBalance $balance, private int $percent = 5)
    {
    }

    public function afterGetSubtotal(Cart $subject, float $subtotal): float
    {
        return $this->balance->isMember() ? $subtotal * (100 - $this->percent) / 100 : $subtotal;
    }
}
