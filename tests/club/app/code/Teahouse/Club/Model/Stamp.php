<?php

namespace Teahouse\Club\Model;

class Stamp
{
}
