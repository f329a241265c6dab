<?php

namespace Rival\First\Controller\Pot;

class Fill implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
