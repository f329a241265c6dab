<?xml version="1.0"?>
<config>
    <default>
        <tea>
            <brew>
                <minutes>4</minutes>
                <kept/>
                <blanked> </blanked>
                <commented><!-- a comment -->second</commented>
                <quoted>
                    <![CDATA[<i>warm</i>]]>
                </quoted>
                <entity>milk &amp;amp; sugar</entity>
            </brew>
        </tea>
    </default>
</config>
