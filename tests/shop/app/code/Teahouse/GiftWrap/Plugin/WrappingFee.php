<?php

namespace Teahouse\GiftWrap\Plugin;

use Kettle\Checkout\Model\Cart;

/** Adds the price of gift wrapping to the subtotal. */
class WrappingFee
{
    private const FEE = 2.50;

    public function afterGetSubtotal(Cart $subject, float $subtotal): float
    {
        return $subtotal + self::FEE;
    }
}
