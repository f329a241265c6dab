<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <acl>
        <resources>
            <resource id="Magento_Backend::admin">
                <resource id="Teahouse_Club::cards" title="Cards"/>
            </resource>
        </resources>
    </acl>
</config>
