<?php

namespace Teahouse\Loyalty\Plugin;

use Kettle\Shipping\Api\CarrierInterface;
use Teahouse\Loyalty\Model\PointsBalance;

/** Waives the shipping cost for members and for large orders. */
class FreeShipping
{
    private const MINIMUM_SUBTOTAL = 50;

    public function __construct(private PointsBalance $balance)
    {
    }

    public function aroundCollectRates(CarrierInterface $subject, callable $proceed, float $subtotal): float
    {
        if ($this->balance->isMember() || $subtotal >= self::MINIMUM_SUBTOTAL) {
            return 0.0;
        }
        return $proceed($subtotal);
    }
}
