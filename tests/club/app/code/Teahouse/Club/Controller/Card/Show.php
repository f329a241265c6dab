<?php

namespace Teahouse\Club\Controller\Card;

class Show implements \Magento\Framework\App\ActionInterface
{
    public function execute()
    {
    }
}
