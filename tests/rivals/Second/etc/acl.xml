<?xml version="1.0"?>
<config>
    <acl>
        <resources>
            <resource id="Magento_Backend::admin">
                <resource id="Rival_First::pots" title="Teapots">
                    <resource id="Rival_Second::wash" title="Wash" sortOrder="3"/>
                    <resource id="Rival_First::pour" disabled="1"/>
                    <resource id="Rival_First::smash" disabled="true"/>
                </resource>
            </resource>
        </resources>
    </acl>
</config>
