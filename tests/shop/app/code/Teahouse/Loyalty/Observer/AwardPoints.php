<?php

namespace Teahouse\Loyalty\Observer;

use Magento\Framework\Event\Observer;
use Magento\Framework\Event\ObserverInterface;
use Teahouse\Loyalty\Model\PointsBalance;

/** Gives the customer reward points for a placed order. */
class AwardPoints implements ObserverInterface
{
    public function __construct(private PointsBalance $balance)
    {
    }

    public function execute(Observer $observer)
    {
        $this->balance->earn($observer->getData('order')->getGrandTotal());
    }
}
