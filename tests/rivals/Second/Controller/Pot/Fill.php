<?php

namespace Rival\Second\Controller\Pot;

class Fill implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
