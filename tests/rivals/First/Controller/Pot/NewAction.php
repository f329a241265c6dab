<?php

namespace Rival\First\Controller\Pot;

class NewAction implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
