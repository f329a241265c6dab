<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <consumer name="club.stamper" queue="club.stamps" handler="Teahouse\Club\Model\Card::addStamp"/>
</config>
