<?php

namespace Teahouse\Club\Model;

class GoldCard extends Card
{
    public function __construct(int $slots = 5)
    {
        parent::__construct(slots: $slots);
    }

    public function addStamp(): int
    {
        return min(parent::addStamp(), $this->slots);
    }
}
