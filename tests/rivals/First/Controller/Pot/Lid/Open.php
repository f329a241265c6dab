<?php

namespace Rival\First\Controller\Pot\Lid;

class Open implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
