<?php

namespace Teahouse\Club\Model;

class Album
{
    public function __construct(public int $slots = 0, public array $cards = [])
    {
    }

    public function addStamp(): void
    {
    }
}
