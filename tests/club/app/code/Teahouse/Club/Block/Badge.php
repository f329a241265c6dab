<?php

namespace Teahouse\Club\Block;

use Magento\Framework\View\Element\Template;
use Teahouse\Club\Model\Card;

class Badge extends Template
{
    protected $_template = 'badge.phtml';

    public function __construct(private Card $card)
    {
    }

    public function shine(): void
    {
    }
}
