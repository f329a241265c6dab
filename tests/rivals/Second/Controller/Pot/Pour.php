<?php

namespace Rival\Second\Controller\Pot;

abstract class Pour implements \Magento\Framework\App\ActionInterface
{
}
