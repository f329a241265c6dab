<?php

namespace Rival\First\Controller\Adminhtml\Pot;

class Index implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
