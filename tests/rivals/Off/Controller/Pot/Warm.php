<?php

namespace Rival\Off\Controller\Pot;

class Warm implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
