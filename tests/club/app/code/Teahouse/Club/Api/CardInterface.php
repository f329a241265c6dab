<?php

namespace Teahouse\Club\Api;

interface CardInterface
{
    /** @return int */
    public function addStamp(): int;
}
