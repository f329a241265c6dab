<?php

namespace Rival\First\Controller\Pot;

class Pour implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
