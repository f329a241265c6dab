<?php

namespace Teahouse\Club\Resolver;

class Stamps
{
}
