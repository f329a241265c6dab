<?php

namespace Rival\Off;

class Worker
{
    /** @return void */
    public function execute()
    {
    }
}
