<?php

namespace Rival\Second;

class Worker
{
    /** @return void */
    public function execute()
    {
    }

    /** @return void */
    public function executeFull()
    {
    }

    /** @return void */
    public function run()
    {
    }

    /** @return void */
    public function collect()
    {
    }

    /** @return void */
    public function getSectionData()
    {
    }
}
